from importlib.resources import files

import pytest

from nncourse.data import load_spambase


def test_spambase_has_the_published_size_and_values():
    X, y = load_spambase()
    assert X.shape == (4601, 57)
    assert X.to_numpy().sum() == pytest.approx(1_613_082.538, abs=1e-4)
    assert f"{X.std().min():.3f} {X.std().max():.0f} {y.mean():.3f}" == "0.076 606 0.394"


def test_spambase_keeps_the_row_order_that_the_folds_depend_on():
    X, y = load_spambase()
    assert y.tolist() == [1] * 1813 + [0] * 2788
    assert X["capital_run_total"][[0, 1812, 1813]].tolist() == [278, 1003, 5902]


def test_spambase_keeps_its_repeated_rows():
    X, y = load_spambase()
    assert X.duplicated().sum() == 394
    assert X.assign(spam=y).duplicated().sum() == 391


def test_spambase_columns_say_what_they_count():
    X, _ = load_spambase()
    kinds = [name.partition("_")[0] for name in X.columns]
    assert kinds == ["word"] * 48 + ["char"] * 6 + ["capital"] * 3
    assert {"word_free", "word_000", "char_dollar"} <= set(X.columns)


def test_changing_the_data_does_not_affect_the_next_load():
    X, y = load_spambase()
    X.iloc[0, 0], y[0] = -1, 0
    X, y = load_spambase()
    assert (X.iloc[0, 0], y[0]) == (0, 1)


def test_the_credit_ships_beside_the_data():
    credit = (files("nncourse.data") / "spambase-credit.md").read_text(encoding="utf-8")
    assert "10.24432/C53G6X" in credit
    assert "CC BY 4.0" in credit
