package dev.enlace.cache;

/**
 * A cached target, with what is needed to judge it later.
 *
 * @param space the incarnation of the database that it was read from
 * @param asOf every transaction with a lower id had ended before it was read
 */
record Entry(String space, long asOf, Target target) {}
