import json

import numpy as np
import pytest

from harness.report.ratings import Ratings
from parry.records.tables import write_table


@pytest.fixture
def ratings_of():
    def build(rows):
        return Ratings(*map(list, zip(*rows, strict=True)))

    return build


@pytest.fixture
def simulate():
    """Rows of a complete study like the paper's, with each model's true mean as given."""

    def rows(means, seed=0, raters=6, interviews=6, pairs=4):
        normal, m = np.random.default_rng(seed).normal, len(means)
        effects = [
            normal(0, 2.4, (1, interviews, pairs, m)),
            normal(0, 2.0, (raters, interviews, pairs, m)),
            normal(0, 1.2, (raters, 1, 1, 1)),
            normal(0, 0.6, (raters, interviews, 1, m)),
            normal(0, 0.45, (1, interviews, 1, m)),
            normal(0, 0.4, (1, interviews, 1, 1)),
            normal(0, 0.3, (raters, 1, 1, m)),
        ]
        scores = np.clip(np.round(sum(effects) + list(means.values())), 0, 9)
        names = [[f"r{r}" for r in range(raters)], [f"i{i}" for i in range(interviews)]]
        names += [[f"t{t}" for t in range(pairs)], list(means)]
        grid = np.meshgrid(*names, indexing="ij")
        return list(zip(*(column.ravel().tolist() for column in (*grid, scores)), strict=True))

    return rows


@pytest.fixture
def table(tmp_path):
    def write(rows, *extra, name="ratings.csv"):
        header = ["rater", "interview", "item", "model", "score", *extra]
        write_table(tmp_path / name, header, rows, overwrite=True)
        return tmp_path / name

    return write


@pytest.fixture
def as_json(parry_cli):
    def run(*args):
        result = parry_cli(*args, "--json")
        assert result.exit_code == 0, result.output
        return json.loads(result.stdout)

    return run
