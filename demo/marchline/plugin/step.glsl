// Follows each use of a formula, and limits it to some iterations.
uniform int from = 0;    // [0, 12] The first iteration that runs it, counted from 0.
uniform int until = 99;  // [1, 99] The iteration before which it stops; 99 is never.
uniform int every = 1;   // [1, 6] Runs it only once in this many iterations.

void runFormula(inout Orbit o) {
    // Written so that the defaults leave no test at all.
    bool hasBegun = from <= 0 || o.i >= from, hasEnded = until != 99 && o.i >= until;
    if (hasBegun && !hasEnded && (every <= 1 || (o.i - from) % max(every, 1) == 0)) formula(o);
}
