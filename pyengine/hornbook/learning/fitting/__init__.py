"""The fitter: parameters, the likelihoods that they enter, and the climb."""
