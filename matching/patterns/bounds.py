"""A confidence sequence for how many of a finite set of pairs are exceptions, from draws without replacement.

For each possible number of exceptions, the chance of the answers under a mixture of lower numbers, divided by their
chance under that number, is a nonnegative supermartingale if that number is the true one. By Ville's inequality it ever
reaches 1 / alpha with a chance of at most alpha. So the bound holds after every answer at once, and whoever stops as
soon as it looks good does it no harm.
"""

import numpy as np

CONFIDENCE = 0.95


def most_exceptions(size: int, drawn: int, exceptions: int) -> int:
    """The most exceptions that there can be among `size` pairs, if the first `drawn` held this many."""
    from scipy.special import gammaln

    counts = np.arange(size + 1)
    # Jeffreys' prior, which favours the pure patterns that people can settle.
    prior = gammaln(counts + 0.5) - gammaln(counts + 1) + gammaln(size - counts + 0.5) - gammaln(size - counts + 1)
    possible = counts[exceptions : size - drawn + exceptions + 1]
    undrawn, others = possible - exceptions, size - possible
    likelihood = (
        gammaln(possible + 1) - gammaln(undrawn + 1) + gammaln(others + 1) - gammaln(size - drawn - undrawn + 1)
    )
    lower = np.logaddexp.accumulate(prior[possible] + likelihood) - np.logaddexp.accumulate(prior)[possible]
    # Each verdict's exceptions are bounded, and people choose the verdict afterwards. For any true number the two
    # tests share alpha, most of it going to the verdict that is mostly right.
    with np.errstate(divide="ignore"):
        evidence = lower[:-1] - likelihood[1:] + np.log(others[1:] / size)
    return int(possible[np.append(True, evidence < -np.log(1 - CONFIDENCE))].max())
