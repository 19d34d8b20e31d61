"""Every term that the dashboard and the report use, explained once."""

from typing import NamedTuple


class Term(NamedTuple):
    title: str
    text: str


GLOSSARY = {
    "positive": Term("Positives", "Rows that you know belong to the class you are looking for."),
    "unlabeled": Term(
        "Unlabeled rows", "Rows whose class is not known. Some of them are positives too."
    ),
    "negative": Term("Known negatives", "Rows that you know do not belong to the class."),
    "score": Term(
        "Score", "How much a row looks like the positives. Each model has a scale of its own."
    ),
    "threshold": Term(
        "Threshold",
        "A row is flagged when its score is at least this. Lower finds more positives, "
        "and flags more other rows with them.",
    ),
    "held_out": Term(
        "Held-out score",
        "A row's score from a model that was trained without that row, as a new row would get.",
    ),
    "folds": Term(
        "Folds",
        "The rows are split into this many parts. Each is scored by models trained on the others.",
    ),
    "tpr": Term(
        "TPR",
        "True positive rate, or recall: the share of held-out positives that are accepted. "
        "Higher is better.",
    ),
    "recall": Term(
        "Positives found",
        "The recall to expect: the share of positives that are accepted. It is the held-out TPR, "
        "corrected for luck. Until rows are checked, it holds only for positives like the labeled "
        "ones.",
    ),
    "ppp": Term(
        "PPP",
        "Probability of a positive prediction: the share of the unlabeled rows that are flagged. "
        "At the same TPR, lower means fewer false alarms.",
    ),
    "ppp_negatives": Term(
        "False positive rate",
        "The share of held-out known negatives that are accepted. With no unlabeled rows, it "
        "takes the place of PPP. Lower is better.",
    ),
    "ppp_artificial": Term(
        "Outliers accepted",
        "With positives alone, random points around them take the place of unlabeled rows. The "
        "share accepted says how tight a description is, not how many real rows it would flag.",
    ),
    "pooled": Term(
        "Pooled PPP",
        "PPP counted over positives and unlabeled rows together, as the R package oneClass does.",
    ),
    "precision": Term(
        "Precision",
        "The share of the flagged rows that should be positive. Until rows are checked, it rests "
        "on the share of positives, and on your positives being a fair sample of all positives.",
    ),
    "f1": Term("F1", "Precision and recall in one number, from 0 to 1; higher is better."),
    "share": Term(
        "Share of positives",
        "How many of the unlabeled rows are positive. Unless you enter it or check rows, it is "
        "estimated, and comes out too high where other rows look just like the positives.",
    ),
    "unfound": Term(
        "Positives missed",
        "How many positives should remain among the rows that are not flagged. Until rows are "
        "checked this is a floor: positives unlike the labeled ones go uncounted.",
    ),
    "measured": Term(
        "Measured and estimated",
        "Figures are measured once you have checked enough rows that were drawn by chance. Until "
        "then they are estimates, which assume that the labeled positives are a fair sample.",
    ),
    "interval": Term(
        "Interval",
        "A 90% interval. The best of thousands of candidates is partly lucky, so the figures "
        "for a choice are corrected and may differ a little from its point on the front.",
    ),
    "front": Term(
        "Pareto front",
        "A candidate is one model at one threshold. It is on the front if no other finds as many "
        "positives while flagging fewer rows. Up and to the left is better. The "
        "recommendation may lie just beside the front, whose own points are partly lucky.",
    ),
    "band": Term(
        "Uncertainty band",
        "The 90% range of PPP to expect of the best models on new rows, at each TPR.",
    ),
    "sub_front": Term(
        "Sub-front",
        "The front of only the models that share a method or a parameter's value. If it lies on "
        "the whole front, the other values need not be searched.",
    ),
    "own": Term(
        "Own threshold", "Where a model cuts by itself, such as at 0 for a support vector machine."
    ),
    "rank": Term(
        "Rank",
        "The order that the recommendation goes by. A model ranks high if it flags few rows "
        "along its whole curve, not just at one threshold.",
    ),
    "tied": Term(
        "Tied with the best",
        "The data cannot show that this model ranks the rows worse than the best one does.",
    ),
    "guarantee": Term(
        "Recall guarantee",
        "A threshold set on positives that neither training nor the choice has seen, so that the "
        "recall holds with a stated confidence. Every other figure is an estimate.",
    ),
    "importance": Term(
        "Column importance",
        "How much puAuc falls on held-out rows when a column is shuffled. Columns that stand in "
        "for each other can each look unimportant.",
    ),
    "noticed": Term(
        "Column importance",
        "How surely the model notices, on held-out rows, when one column moves by two standard "
        "deviations. A column that others predict well is watched closely.",
    ),
    "reasons": Term(
        "Reasons",
        "How much each column raises or lowers this row's score, compared with typical rows. "
        "Beside each value is the range that holds nine in ten of your positives.",
    ),
    "responses": Term(
        "Response curves",
        "The final model's score as one column changes, for the columns that it relies on most. "
        "The line is the median over some of your positives, the band holds the middle half, and "
        "the dashed line is the threshold. The bars show where your rows lie. These describe the "
        "model, and are not causes.",
    ),
    "puAuc": Term(
        "puAuc",
        "The chance that a positive scores above an unlabeled row; 0.5 is guessing. Hidden "
        "positives keep even a perfect model below 1.",
    ),
    "puF": Term("puF", "TPR² / PPP. Higher is better, but it favours strict thresholds."),
    "puP": Term("puP", "Precision if every unlabeled row counted as negative: a lower bound."),
    "puF1": Term("puF1", "F1 if every unlabeled row counted as negative."),
    "pn": Term("pn", "1 if the threshold splits the unlabeled rows, 0 if it takes all or none."),
    "kappa": Term("Kappa", "Agreement with the labels beyond chance: 0 is chance, 1 is perfect."),
    "auc": Term("AUC", "The chance that a positive scores above a negative; 0.5 is guessing."),
}
