"""Regression and classification trees (CART), along depth, leaf size or pruning.

Each split is the exact best by squared error or Gini impurity, with its threshold midway between
two training inputs. Tied splits go to the first feature, then the lowest threshold. A row with a
count of k acts as k copies. Every function here is a `ModelPath`.
"""

import numpy as np

from biasvariance.arrays import Floats, Indices
from biasvariance.models.training import Training
from biasvariance.models.tree_batch import Batch
from biasvariance.models.tree_growth import Trees, grow


def tree_path(training: Training, at: Floats, knobs: Floats, *, min_leaf: float = 1) -> Floats:
    """The knob is the greatest depth: 0 is a constant, and infinity sets no limit.

    One tree serves every depth. Rows are sorted once per call, so pass many resamples together.
    """
    batch = Batch(training, at)
    rising = np.argsort(knobs, kind="stable")
    depths = np.floor(knobs)[rising]
    predictions = np.empty((len(knobs), len(at), batch.sets))
    for sets, owners in batch.chunks():
        trees = grow(batch.roots(owners, batch.counts(owners)), depths[-1], min_leaf)
        answers = _answers(batch, trees, owners)
        reached = trees.descend(batch.at, batch.first_cells(owners), depths)
        for knob, nodes in zip(rising, reached, strict=True):
            predictions[knob, :, sets] = answers[nodes]
    return predictions


def leaf_size_path(
    training: Training, at: Floats, knobs: Floats, *, depth: float = np.inf
) -> Floats:
    """The knob is the fewest rows that a leaf may hold. It moves the splits, so each is regrown."""
    batch = Batch(training, at)
    predictions = np.empty((len(knobs), len(at), batch.sets))
    for sets, owners in batch.chunks():
        roots, first_cells = batch.roots(owners, batch.counts(owners)), batch.first_cells(owners)
        for knob, min_leaf in enumerate(knobs):
            trees = grow(roots, depth, min_leaf)
            (leaves,) = trees.descend(batch.at, first_cells, [np.inf])
            predictions[knob, :, sets] = _answers(batch, trees, owners)[leaves]
    return predictions


def pruning_path(training: Training, at: Floats, knobs: Floats, *, depth: float = np.inf) -> Floats:
    """The knob is the cost-complexity α: what a leaf costs, as a share of the root's impurity.

    So it has no units. scikit-learn's `ccp_alpha` is α × the variance of y, or × its Gini impurity.
    """
    batch = Batch(training, at)
    predictions = np.empty((len(knobs), len(at), batch.sets))
    for sets, owners in batch.chunks():
        trees = grow(batch.roots(owners, batch.counts(owners)), depth)
        answers = _answers(batch, trees, owners)
        (leaves,) = trees.descend(batch.at, batch.first_cells(owners), [np.inf])
        for knob, stand_in in enumerate(trees.pruned(knobs)):
            predictions[knob, :, sets] = answers[stand_in][leaves]
    return predictions


def _answers(batch: Batch, trees: Trees, owners: Indices) -> Floats:
    """What each node would predict as a leaf."""
    return batch.vote(trees.mean, owners.take(trees.root)) if batch.classes else trees.mean[0]
