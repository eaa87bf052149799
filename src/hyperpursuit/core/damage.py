"""Detect and undo a text-mode transfer of 16-bit counts, without labels.

Such a transfer turns each byte 0x0D, the carriage return, into 0x0A, the line feed. In a value's
high byte that costs 768 counts. In its low byte it costs 3, too few to tell from noise, and those
are left as they are. A *suspect* is a value whose high byte is 0x0A: it is right, or 768 too low.
"""

import numpy as np

LOST_BYTE, SUBSTITUTE = 0x0D, 0x0A
SHIFT = 256 * (LOST_BYTE - SUBSTITUTE)
_SAMPLE = 4096  # Pixels to which the normal law is fitted.
_BLOCK = 2**13  # Pixels mended at a time.
_PREDICTORS = 16
_ROUNDS = 3


def holds_counts(values: np.ndarray) -> bool:
    """Say whether the finite values are whole numbers that fit in 16 bits, in whatever type."""
    if values.dtype.kind == "f":
        values = values[np.isfinite(values)]
        if not np.array_equal(values, np.rint(values)):
            return False
    return values.size > 0 and float(values.min()) >= -(2**15) and float(values.max()) < 2**16


def is_damaged(values: np.ndarray) -> bool:
    """Say whether the lost byte is absent from the values, and chance cannot explain that."""
    if not holds_counts(values):
        return False
    counts = values[np.isfinite(values)] if values.dtype.kind == "f" else values.ravel("K")
    tally = np.zeros(2**16, np.int64)
    for start in range(0, counts.size, 2**20):
        tally += np.bincount(counts[start : start + 2**20].astype(int) & 0xFFFF, minlength=2**16)
    table = tally.reshape(256, 256)
    high, low = table.sum(axis=1), table.sum(axis=0)
    if high[LOST_BYTE] or low[LOST_BYTE] or not high[1:].any():
        return False
    # Low bytes are as good as uniform, so a single gap beside a doubled substitute is no accident.
    usual = np.median(low[LOST_BYTE - 4 : LOST_BYTE + 5])
    if np.count_nonzero(low) == 255 and usual >= 12 and low[SUBSTITUTE] > 1.25 * usual:
        return True
    # Counts that are all even skip that low byte anyway. They must crowd both edges of the gap.
    edges = table[LOST_BYTE - 1, -64:], table[LOST_BYTE + 1, :64]
    return all(edge.sum() >= 50 and np.count_nonzero(edge) >= 4 for edge in edges)


def band_axis_of(cube: np.ndarray) -> int:
    """Return the last axis, unless the mean varies far more along another, as a spectrum does."""
    values, axes = np.nan_to_num(cube, posinf=0, neginf=0), range(cube.ndim)
    spread = [values.mean(tuple(set(axes) - {axis}), float).std() for axis in axes]
    spread[-1] *= 3
    return int(np.argmax(spread))


def mended(cube: np.ndarray, band_axis: int = -1) -> np.ndarray:
    """Return a copy of a damaged cube, with each suspect at the likelier of its two values.

    The spectra are taken to follow one normal law. It is first fitted to values that no suspect
    has steered, and then refitted to its own decisions.
    """
    result = np.array(np.moveaxis(cube, band_axis, -1), order="C")
    pixels = result.reshape(-1, result.shape[-1])
    bands = np.flatnonzero(np.isfinite(pixels).any(axis=0))
    # A pixel that is the same in every band is fill, and would only mislead the fit.
    varied = np.fmax.reduce(pixels, axis=1) > np.fmin.reduce(pixels, axis=1)
    rows = np.flatnonzero(varied & np.isfinite(pixels)[:, bands].all(axis=1))
    if len(rows):
        chosen = np.random.RandomState(0).permutation(rows)[:_SAMPLE]  # A stream that never changes
        sample = pixels[chosen][:, bands].astype(float)
        law = _Law(sample, _first_guess(sample))
        for _ in range(_ROUNDS - 1):
            law = _Law(sample, law.decide(sample))
        for block in np.array_split(rows, -(-len(rows) // _BLOCK)):
            values = pixels[block]
            values[:, bands] = law.decide(values[:, bands])
            pixels[block] = values
    return np.moveaxis(result, -1, band_axis)


def _suspects(values: np.ndarray) -> np.ndarray:
    return (values >= 256 * SUBSTITUTE) & (values < 256 * (SUBSTITUTE + 1))


def _first_guess(pixels: np.ndarray) -> np.ndarray:
    """Settle one band after another, by regression on the nearest bands that are settled.

    A band's regression sees none of its own suspects. Were nearly all of them damaged, a fit that
    included them would follow them down, and then confirm them.
    """
    guess, suspect = pixels.T.copy(), _suspects(pixels.T)
    counts = suspect.sum(axis=1)
    settled = (counts == 0) & (np.ptp(guess, axis=1) > 0)
    for band in np.argsort(counts, kind="stable")[np.sum(counts == 0) :]:
        sure, known = ~suspect[band], np.flatnonzero(settled)
        nearest = known[np.argsort(abs(known - band), kind="stable")]
        if sure.any():
            others = guess[nearest[: min(_PREDICTORS, sure.sum() // 8)]]
            others -= others[:, sure].mean(axis=1, keepdims=True)
            fit = others[:, sure]
            gram = fit @ fit.T + sure.sum() * np.eye(len(fit))
            weights = np.linalg.solve(gram, fit @ guess[band, sure])
            expected = guess[band, sure].mean() + weights @ others[:, ~sure]
            guess[band, ~sure] += SHIFT * (expected - guess[band, ~sure] > SHIFT / 2)
        elif len(nearest):  # Only the level of the bands beside it can place this one.
            guess[band] += SHIFT * (guess[nearest[:2]].mean() - guess[band].mean() > SHIFT / 2)
        settled[band] = True
    return guess.T


class _Law:
    """A normal law of the spectra, and the comb of each band that is too noisy for it alone."""

    def __init__(self, damaged: np.ndarray, guess: np.ndarray) -> None:
        count, bands = guess.shape
        self.mean = guess.mean(axis=0)
        centred = guess - self.mean
        covariance = centred.T @ centred / count
        # One count² keeps constant bands invertible. The rest matters only where pixels are few.
        ridge = 1 + 0.01 * (bands / count) ** 2 * np.diag(covariance)
        self.precision = np.linalg.inv(covariance + np.diag(ridge))
        noisy = np.flatnonzero(np.diag(self.precision) < (12 / SHIFT) ** 2)
        self.combs = {band: _comb_odds(damaged[:, band]) for band in noisy}

    def decide(self, pixels: np.ndarray) -> np.ndarray:
        """Judge a pixel's suspects from its other bands, then each again given all the rest."""
        suspect, result = _suspects(pixels), pixels.astype(float)
        counts = suspect.sum(axis=1)
        pulls = (result - self.mean) @ self.precision
        for count in np.unique(counts[counts > 0]):
            alike = np.flatnonzero(counts == count)
            for rows in np.array_split(alike, -(-len(alike) * count**2 // 2**21)):
                bands = np.nonzero(suspect[rows])[1].reshape(len(rows), count)
                block = self.precision[bands[:, :, None], bands[:, None]]
                pull = pulls[rows[:, None], bands]
                # The suspects' conditional mean, less their values.
                raised = -np.linalg.solve(block, pull[..., None])[..., 0] > SHIFT / 2
                prior = np.zeros(bands.shape)
                for band, odds in self.combs.items():
                    found = np.nonzero(bands == band)
                    prior[found] = odds[pixels[rows[found[0]], band].astype(int) % 256]
                _climb(raised, block, pull, prior)
                result[rows[:, None], bands] += SHIFT * raised
        return result


def _climb(raised: np.ndarray, precision: np.ndarray, pull: np.ndarray, prior: np.ndarray) -> None:
    """Reverse, in each pixel, the decision that most raises its likelihood, until none does."""
    rows = np.arange(len(raised))
    while len(rows):
        block, sign = precision[rows], np.where(raised[rows], -1, 1)
        slope = pull[rows] + SHIFT * np.einsum("pij,pj->pi", block, raised[rows])
        gain = sign * (prior[rows] - SHIFT * slope) - SHIFT**2 / 2 * np.einsum("pii->pi", block)
        better = gain.max(axis=1) > 1e-6
        rows = rows[better]
        raised[rows, gain[better].argmax(axis=1)] ^= True


def _comb_odds(values: np.ndarray) -> np.ndarray:
    """Return, by a suspect's low byte, the log odds of damage that the band's comb gives.

    A weak band's few raw levels are spread far apart by calibration, so its histogram is a comb:
    in the first band of Indian Pines the teeth are 171 counts apart. A true value lies on a tooth.
    """
    sure = values[~_suspects(values)].astype(int)
    size, bins = 2**16, 12
    strength = abs(np.fft.rfft(np.bincount(sure % size, minlength=size)))
    strength[: size // 256] = 0
    # One narrow peak is strong at every long period. A comb is weak between its harmonics.
    cycles = int(np.argmax(strength >= 0.9 * strength.max()))
    cycles += int(np.argmax(strength[cycles : cycles + size // 1024]))
    if len(sure) < 100 or strength[cycles] < 0.5 * len(sure) or sure.std() < size / cycles / 2:
        return np.zeros(256)

    def phase(counts: np.ndarray) -> np.ndarray:
        return counts * cycles % size * bins // size

    density = np.log(np.bincount(phase(sure), minlength=bins) + 1)
    stored = 256 * SUBSTITUTE + np.arange(256)
    return density[phase(stored + SHIFT)] - density[phase(stored)]
