"""The paper's measures of a set of calls, and the ROC curve."""

import numpy as np

from triptych.core.jit import Array
from triptych.core.measures import Confusion

_SIZE, _MARGIN = 400, 60


def measure(is_coding: Array, probability: Array) -> dict[str, float | None]:
    """`precision` is the paper's PPV. A measure that needs a class that is absent is None."""
    from sklearn.metrics import roc_auc_score

    figures = Confusion.of(is_coding, probability >= 0.5).measures()
    found, rejected = figures["sensitivity"], figures["specificity"]
    if found is None or rejected is None:
        return figures | {"balanced_accuracy": None, "auc": None}
    auc = round(float(roc_auc_score(is_coding, probability)), 4)
    return figures | {"balanced_accuracy": round((found + rejected) / 2, 4), "auc": auc}


def roc_points(is_coding: Array, probability: Array) -> Array:
    """Return rows of a threshold, 1 - specificity and sensitivity: none without both classes."""
    from sklearn.metrics import roc_curve

    if is_coding.all() or not is_coding.any():
        return np.empty((0, 3))
    false_rates, true_rates, thresholds = roc_curve(is_coding, probability)
    return np.column_stack([thresholds, false_rates, true_rates])[1:]


def plot_roc(points: Array, auc: float | None) -> str:
    """Return an SVG picture."""
    corners = np.unique((np.vstack([[0, 0], points[:, 1:]]) * _SIZE).round(1), axis=0)
    curve = " ".join(f"{x},{_SIZE - y:.1f}" for x, y in corners.tolist())
    ticks = "".join(
        f'<text x="{_SIZE * tick}" y="{_SIZE + 20}">{tick:g}</text>'
        f'<text x="-18" y="{_SIZE * (1 - tick) + 5}">{tick:g}</text>'
        for tick in (0, 0.25, 0.5, 0.75, 1)
    )
    title = "No ROC curve: the truth has one class" if auc is None else f"ROC curve: AUC {auc:.3f}"
    side, middle = _SIZE + 2 * _MARGIN, _SIZE // 2
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{side}" height="{side}" '
        f'viewBox="-{_MARGIN} -{_MARGIN} {side} {side}" font-family="sans-serif" font-size="14" '
        f'text-anchor="middle" style="background: white">{ticks}'
        f'<path d="M0 0H{_SIZE}V{_SIZE}H0ZM0 {_SIZE}L{_SIZE} 0" fill="none" stroke="#aab"/>'
        f'<polyline points="{curve}" fill="none" stroke="#2f6f9f" stroke-width="2.5"/>'
        f'<text x="{middle}" y="-20" font-size="17">{title}</text>'
        f'<text x="{middle}" y="{_SIZE + 45}">1 - specificity</text>'
        f'<text x="-{middle}" y="-44" transform="rotate(-90)">Sensitivity</text></svg>\n'
    )
