:- module(cplint_r, [bar_r/1, bar_r/2, argbar_r/1, histogram_r/1, histogram_r/2, density_r/1,
                     densities_r/2]).

% cplint draws these with R. Here they are the ordinary charts, shown at once.

%!  bar_r(+Probability)
%   Draw the chart of `bar/2`.
bar_r(Probability) :- bar(Probability, Chart), render(Chart).

%!  bar_r(+Successes, +Failures)
%   Draw the chart of `bar/3`.
bar_r(Successes, Failures) :- bar(Successes, Failures, Chart), render(Chart).

%!  argbar_r(+Pairs)
%   Draw the chart of `argbar/2`.
argbar_r(Pairs) :- argbar(Pairs, Chart), render(Chart).

%!  histogram_r(+Samples)
%   Draw the chart of `histogram/2`.
histogram_r(Samples) :- histogram_r(Samples, []).

%!  histogram_r(+Samples, +Options)
%   Draw the chart of `histogram/3`.
histogram_r(Samples, Options) :- histogram(Samples, Chart, Options), render(Chart).

%!  density_r(+Samples)
%   Draw the chart of `density/2`.
density_r(Samples) :- density(Samples, Chart), render(Chart).

%!  densities_r(+Prior, +Posterior)
%   Draw the chart of `densities/3`.
densities_r(Prior, Posterior) :- densities(Prior, Posterior, Chart), render(Chart).
