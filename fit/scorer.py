"""Fits one question's scorer, and packs it as src/listing/model/scorer.rs reads it."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass

import lightgbm
import numpy as np
from numpy.typing import NDArray
from pages import FOLDS, Json
from scipy.sparse import csr_matrix
from sklearn.linear_model import LogisticRegression

Array = NDArray[np.float32]
TABLE, DEPTH, ABREAST = 1 << 15, 5, 8
LEAVES = 1 << DEPTH
# A text's weights are stored as bytes, in these parts of a log-odds.
STEPS = 20

SETTINGS: Json = {
    "objective": "cross_entropy",
    "max_depth": DEPTH,
    "num_leaves": 20,
    "num_iterations": 128,
    "learning_rate": 0.08,
    "feature_fraction": 0.4,
    "min_data_in_leaf": 20,
    "lambda_l2": 3,
    "max_bin": 63,
    "use_missing": False,
    "deterministic": True,
    "force_col_wise": True,
    "num_threads": 1,
    "seed": 1,
    "verbosity": -1,
}
# Two ways to keep trees from leaning on a few sites. Each question has the one with the less cross-validated loss.
BAGGED: Json = {"bagging_fraction": 0.6, "bagging_freq": 1, "feature_fraction": 0.18}
RANDOM_SPLITS: Json = {"extra_trees": True, "feature_fraction": 0.3}
# The fewer rows a question has, the simpler its trees.
OWN_SETTINGS: dict[str, Json] = {
    "date": RANDOM_SPLITS | {"num_leaves": 32, "learning_rate": 0.1},
    "series": BAGGED | RANDOM_SPLITS | {"num_iterations": 256, "learning_rate": 0.06, "min_data_in_leaf": 60},
    "title": BAGGED | {"num_leaves": 32, "num_iterations": 208, "learning_rate": 0.12},
    "place": BAGGED | {"num_leaves": 32, "num_iterations": 144, "learning_rate": 0.07},
    "titles": BAGGED | {"num_leaves": 16, "num_iterations": 96, "learning_rate": 0.075, "feature_fraction": 0.4},
    "places": RANDOM_SPLITS | {"num_leaves": 16, "num_iterations": 160, "learning_rate": 0.055},
    "time": BAGGED | {"num_iterations": 192, "learning_rate": 0.04},
    "shortlist": {"num_leaves": 16},
    "cut": BAGGED | {"num_leaves": 24, "num_iterations": 400, "learning_rate": 0.022, "feature_fraction": 0.3},
    "list": {"num_leaves": 6, "learning_rate": 0.05},
    "listing": RANDOM_SPLITS | {"num_leaves": 8, "num_iterations": 240, "learning_rate": 0.05},
    "reading": BAGGED | {"num_leaves": 6, "num_iterations": 480, "learning_rate": 0.012},
}
# Features whose names start so can only speak for a candidate, or only against it.
RISING = (
    "text",
    "chance of",
    "chance by",
    "lead o",
    "mean score",
    "best score",
    "worst score",
    "worst title",
    "title lead",
    "place lead",
    "a date's score",
)
FALLING = (
    "likely events passed over",
    "unused times",
    "rival title",
    "further showings",
    "passed over for a heading",
    "unevenness of times",
    "share dated as",
    "share at odd minutes",
    "title below",
    "share that are timetables",
    "names a speaker",
    "second title of the same",
)


@dataclass
class Rows:
    names: list[str]
    values: Array
    texts: list[csr_matrix]
    targets: Array
    weights: Array
    folds: NDArray[np.int64]


def text_matrix(grams: list[list[int]]) -> csr_matrix:
    lengths = np.array([len(row) for row in grams])
    scale = np.repeat(1 / np.sqrt(np.maximum(lengths, 1)), lengths)
    columns = np.fromiter((gram for row in grams for gram in row), np.int32, lengths.sum())
    matrix = csr_matrix((scale, columns, np.concatenate([[0], lengths.cumsum()])), (len(grams), TABLE))
    matrix.sum_duplicates()
    return matrix


def fit(question: str, rows: Rows) -> tuple[list[bytes], Json]:
    """A scorer without each fold, then one from all the rows; and their shape."""
    parts = [rows.folds != fold for fold in range(FOLDS + 1)]
    with ThreadPoolExecutor(2) as pool:
        tables = list(pool.map(lambda part: [weigh_text(text, rows, part) for text in rows.texts], parts))
        # The trees must see text scores as they are on sites that the weights were not fitted to.
        values = rows.values.copy()
        for fold, own in enumerate(tables):
            unseen = rows.folds == fold
            for column, (text, table) in enumerate(zip(rows.texts, own)):
                values[unseen, column] = text[unseen] @ table.astype(np.float64)
        settings = SETTINGS | OWN_SETTINGS.get(question, {})
        settings["monotone_constraints"] = [name.startswith(RISING) - name.startswith(FALLING) for name in rows.names]

        def grow(part: NDArray[np.bool_]) -> bytes:
            data = lightgbm.Dataset(values[part], rows.targets[part], weight=rows.weights[part])
            trees = [tree["tree_structure"] for tree in lightgbm.train(settings, data).dump_model()["tree_info"]]
            trees += [{"leaf_value": 0.0}] * (settings["num_iterations"] - len(trees))
            return b"".join(map(pack, trees))

        forests = list(pool.map(grow, parts))
    scorers = [b"".join(table.tobytes() for table in own) + forest for own, forest in zip(tables, forests)]
    shape = {
        "question": question,
        "texts": len(rows.texts),
        "trees": settings["num_iterations"],
        "features": rows.names,
    }
    return scorers, shape


def weigh_text(text: csr_matrix, rows: Rows, part: NDArray[np.bool_]) -> NDArray[np.int8]:
    model = LogisticRegression(
        C=2.0, solver="liblinear", dual=True, fit_intercept=False, tol=0.2, max_iter=3000, random_state=1
    )
    model.fit(text[part], rows.targets[part] > 0.5, rows.weights[part])
    return np.asarray(np.clip(np.round(model.coef_[0] * STEPS), -127, 127), np.int8)


def pack(tree: Json) -> bytes:
    """A full tree: a leaf above the last level stands for all those below it."""
    features, thresholds, values = np.zeros(LEAVES, np.uint8), np.zeros(LEAVES, "<f4"), np.zeros(LEAVES, "<f4")

    def place(node: Json, at: int) -> None:
        if at >= LEAVES:
            values[at - LEAVES] = node["leaf_value"]
            return
        features[at], thresholds[at] = node.get("split_feature", 0), node.get("threshold", 0)
        place(node.get("left_child", node), 2 * at)
        place(node.get("right_child", node), 2 * at + 1)

    place(tree, 1)
    return features.tobytes() + thresholds.tobytes() + values.tobytes()
