#!/usr/bin/env python3
"""Draws docs/rates.png from the sizes and orders studies under results/current. Needs matplotlib."""
import json
from pathlib import Path

import matplotlib

matplotlib.use("Agg")
import matplotlib.pyplot as plt  # noqa: E402

ROOT = Path(__file__).resolve().parent.parent
RATES = {"fom1": "FOM1, velocity solve", "fom2": "FOM2, forces", "fom3": "FOM3, update"}
DEVICES = {"cuda": ("GPU", "-"), "cpu": ("CPU", "--")}


def draw(axes, study, key, label):
    for device, (name, style) in DEVICES.items():
        rows = json.loads((ROOT / f"results/current/{study}-{device}.json").read_text())
        rows = [row for row in rows if row["dimension"] == 3]
        for colour, (rate, title) in enumerate(RATES.items()):
            x, y = [row[key] for row in rows], [row[rate] for row in rows]
            axes.semilogy(x, y, f"C{colour}o{style}", markersize=4, label=f"{title}, {name}")
    axes.set_xlabel(label)
    axes.grid(alpha=0.3)


figure, (by_size, by_order) = plt.subplots(1, 2, figsize=(10, 4.2), sharey=True, layout="constrained")
draw(by_size, "sizes", "h1", "kinematic dofs (3D, -ok 2)")
draw(by_order, "orders", "order", "-ok (3D, about equal dofs)")
by_size.set(xscale="log", ylabel="millions a second")
by_order.legend(fontsize=8, ncol=2, loc="center")
figure.savefig(ROOT / "docs/rates.png", dpi=90)
