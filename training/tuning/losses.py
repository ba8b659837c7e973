"""What one batch teaches: which entry is nearest, whether it answers, and whether the message asks."""

import torch
from torch import Tensor
from torch.nn import functional

from training.tuning.batches import Batch
from training.tuning.network import Encoded, Verifier

_SCALE = 30.0  # of a cosine, as a logit; the encoder's cosines lie between 0.7 and 1
_VERIFIED = 3  # entries for each message
_REMARK_WEIGHT = 0.3


def losses(batch: Batch, encoded: Encoded, verifier: Verifier) -> dict[str, Tensor]:
    """`encoded` has a row for each of the batch's texts."""
    rows = torch.tensor([row for row, message in enumerate(batch.messages) if message.matched])
    phrasings = len(batch.messages) + torch.arange(len(batch.phrasings))
    answers = phrasings + len(batch.answers)  # Without answers, the phrasing stands in.
    cosines = torch.stack([encoded.vectors[rows] @ encoded.vectors[side].T for side in (phrasings, answers)], -1)

    matched = [message for message in batch.messages if message.matched]
    entries = torch.arange(len(phrasings))
    right = torch.tensor([message.entry for message in matched])[:, None] == entries
    about = torch.tensor([message.about for message in matched])[:, None] == entries
    asks = torch.tensor([message.asks is not False for message in matched])

    # Its own entry, the one that it resembles, and the nearest of the others.
    chosen = (cosines.detach().mean(-1) + (right | about)).topk(min(_VERIFIED, len(entries))).indices
    message, entry = torch.arange(len(rows)).repeat_interleave(chosen.shape[1]), chosen.flatten()
    sides = [encoded.pieces_of(at) for at in (rows[message], phrasings[entry], answers[entry])]
    odds = verifier(*sides, cosines[message, entry]).view_as(chosen)
    return {
        "nearest": _nearest(cosines[asks], right[asks]),
        "answers": _answers(odds, right.gather(1, chosen), torch.where(asks, 1.0, _REMARK_WEIGHT)),
        "asks": _asks(batch, encoded),
    }


def _nearest(cosines: Tensor, right: Tensor) -> Tensor:
    """Contrastive both ways: a message picks its entry, and an entry prefers its messages to every other message."""
    logits = cosines * _SCALE
    by_message = -logits.log_softmax(1)[right].mean()
    wrong = logits.masked_fill(right[..., None], -1e4).logsumexp(0, keepdim=True)
    by_entry = functional.softplus(wrong - logits)[right].mean()
    return by_message + by_entry / 2


def _answers(odds: Tensor, right: Tensor, weights: Tensor) -> Tensor:
    each = functional.binary_cross_entropy_with_logits(odds, right.float(), reduction="none").sum(1)
    return (each * weights).sum() / weights.sum()


def _asks(batch: Batch, encoded: Encoded) -> Tensor:
    rows = [row for row, message in enumerate(batch.messages) if message.asks is not None]
    labels = torch.tensor([0.98 if batch.messages[row].asks else 0.02 for row in rows])
    return functional.binary_cross_entropy_with_logits(encoded.asking[rows], labels)
