"""Time and memory beside scikit-learn, and the other figures in docs/performance.md."""

import argparse
import os
import platform
import warnings
from pathlib import Path

import numpy as np
import sklearn

from benchmarks import others, quality, scaling, speed, stages, wide
from benchmarks.measure import load_directory

PARTS = {
    "speed": speed.time_usual_inputs,
    "wide": wide.time_generated_data,
    "files": lambda seed: wide.time_files(seed, load_directory(arguments.data)),
    "mds": speed.time_classical_mds,
    "variety": speed.time_options,
    "stages": stages.time_stages,
    "others": others.time_other_features,
    "growth": scaling.time_growth,
    "landmarks": scaling.time_landmarks,
    "shortcuts": lambda seed: quality.print_repair_scores(seed, load_directory(arguments.data)),
    "quality": lambda seed: quality.print_quality_scores(seed, load_directory(arguments.data)),
}

parser = argparse.ArgumentParser(prog="python -m benchmarks", description=__doc__)
parser.add_argument("--only", nargs="+", choices=PARTS, default=list(PARTS))
parser.add_argument("--seed", type=int, default=2027)
parser.add_argument(
    "--data",
    type=Path,
    metavar="DIRECTORY",
    help="more data: .npz files that hold X, one row a point",
)
arguments = parser.parse_args()

warnings.simplefilter("ignore")  # both libraries report components, and ours reports folds
print(
    f"{os.cpu_count()} cores, Python {platform.python_version()}, NumPy {np.__version__}, "
    f"scikit-learn {sklearn.__version__}, seed {arguments.seed}"
)
for part in arguments.only:
    print(f"\n{part}\n")
    PARTS[part](arguments.seed)
