"""Rebuilds retrieval/askonce/semantic/tuning.npz from a fixed seed.

usage: python -m training.tuning.train DATA_FOLDER
"""

import sys
import time
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import numpy as np
import torch

from askonce.semantic.cache import TUNING
from askonce.semantic.hub import download
from askonce.semantic.pieces import load_tokenizer, write_tokenizer
from askonce.settings import DEFAULT_MODEL
from askonce.text.normalise import normalise
from training.tuning.batches import Batch, Batches
from training.tuning.losses import losses
from training.tuning.network import NEUTRAL_COSINE, TAPS, States, TunedEncoder, Verifier

StatesOf = Callable[[list[str]], list[States]]

_DELTA_RATE, _HEAD_RATE = 6e-4, 1e-3
_DELTA_KEPT = 0.6  # The whole delta fits the written text better, and people's text worse (Wortsman et al. 2022).
_WARM_UP = 40  # steps
_REPORTED = 100  # steps
_EXPECTED = Path(__file__).parents[2] / "tests/semantic/tuned_outputs.npz"
_SAMPLES = (  # The last two are an entry. Its answer is longer than the window of the local layers.
    "forgot my password",
    "请问vpn怎么连",
    "just reset it in settings",
    "err_403 на сервере 🙏",
    "how do i reset my password?",
    "how do i reset my password?" + " open settings, then security, and choose reset. a link comes by mail." * 7,
)


def train(encoder: TunedEncoder, verifier: Verifier, batches: list[Batch], states_of: StatesOf) -> None:
    heads = [*encoder.project.parameters(), *encoder.asking.parameters(), *verifier.parameters()]
    groups = [{"params": [*encoder.up, *encoder.down], "lr": _DELTA_RATE}, {"params": heads, "lr": _HEAD_RATE}]
    optimiser = torch.optim.AdamW(groups, weight_decay=0.01)
    schedule = torch.optim.lr_scheduler.LambdaLR(
        optimiser, lambda step: min((step + 1) / _WARM_UP, 1 - step / len(batches))
    )
    start, seen = time.monotonic(), defaultdict(list)
    for step, batch in enumerate(batches, 1):
        found = losses(batch, encoder.heads(states_of(batch.texts)), verifier)
        sum(found.values()).backward()
        torch.nn.utils.clip_grad_norm_([*encoder.parameters(), *verifier.parameters()], 1.0)
        optimiser.step()
        optimiser.zero_grad()
        schedule.step()
        for name, loss in found.items():
            seen[name].append(loss.item())
        if step % _REPORTED == 0:
            recent = ", ".join(f"{name} {mean(values[-_REPORTED:]):.3f}" for name, values in seen.items())
            print(f"{step} of {len(batches)}, {time.monotonic() - start:.0f} s: {recent}", flush=True)


@torch.no_grad()
def export(encoder: TunedEncoder, verifier: Verifier, target: Path) -> None:
    arrays = {f"verifier.{name}": array for name, array in verifier.state_dict().items() if name != "cosines"}
    for name, up, down in zip(encoder.names, encoder.up, encoder.down, strict=True):
        arrays |= {f"{name}.up": up, f"{name}.down": down}
    # The heads read standardised taps, which are their last inputs. That goes into their weights.
    centre, spread = (
        encoder.standardise.running_mean,
        (encoder.standardise.running_var + encoder.standardise.eps).sqrt(),
    )
    for name, head in (("project", encoder.project), ("asking", encoder.asking)):
        weight = head.weight.clone()
        weight[:, -len(spread) :] /= spread
        arrays |= {f"{name}.weight": weight, f"{name}.bias": head.bias - weight[:, -len(spread) :] @ centre}
    np.savez_compressed(target, taps=TAPS, **{name: array.half().numpy() for name, array in arrays.items()})


@torch.no_grad()
def write_expected(encoder: TunedEncoder, verifier: Verifier, pieces_of) -> None:
    """For the test that the converted model gives the same."""
    encoded = encoder.eval()([pieces_of(text) for text in _SAMPLES])
    rows = torch.arange(len(_SAMPLES))
    sides = [encoded.pieces_of(at) for at in (rows, rows * 0 + rows[-2], rows * 0 + rows[-1])]
    verdicts = verifier.eval()(*sides, torch.full((len(rows), 2), NEUTRAL_COSINE))
    np.savez(
        _EXPECTED,
        texts=_SAMPLES,
        vectors=encoded.vectors.numpy(),
        asking=encoded.asking.numpy(),
        verdicts=verdicts.numpy(),
    )


def tokenizer(model: Path):
    with TemporaryDirectory() as scratch:
        write_tokenizer(model / "tokenizer.json", Path(scratch))
        ids_of = load_tokenizer(Path(scratch))
    return cache(lambda text: ids_of(normalise(text)))


def main(data: Path) -> None:
    torch.manual_seed(0)
    model = download(DEFAULT_MODEL)
    encoder, verifier = TunedEncoder(model), Verifier()
    pieces_of = tokenizer(model)

    def states_of(texts: list[str]) -> list[States]:
        return encoder.states([pieces_of(text) for text in texts])

    train(encoder, verifier, Batches(data, seed=0).epoch(second=False), states_of)
    with torch.no_grad():
        for up in encoder.up:
            up *= _DELTA_KEPT
    train(encoder, verifier, Batches(data, seed=1).epoch(second=True), torch.no_grad(states_of))  # the heads alone
    export(encoder, verifier, TUNING)
    write_expected(encoder, verifier, pieces_of)


if __name__ == "__main__":
    main(Path(sys.argv[1]))
