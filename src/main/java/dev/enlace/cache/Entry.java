package dev.enlace.cache;

/**
 * A cached target, with what is needed to judge it later.
 *
 * @param space the incarnation of the database that it was read from
 * @param asOf it was read at this moment or later
 */
record Entry(String space, Moment asOf, Target target) {}
