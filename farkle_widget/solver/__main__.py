"""Rebuilds the tables that ship with the package: python -m farkle_widget.solver"""

import numpy as np

from .duel import SHIPPED, build_table

if __name__ == "__main__":
    for rules, path in SHIPPED.items():
        table = build_table(rules)
        np.save(path, table)
        print(f"{path.name}: the first seat wins {table[0, 0]:.6f}")
