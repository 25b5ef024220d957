package dev.enlace.code;

/** How new codes are chosen. */
enum Strategy {
  COUNTER,
  PERMUTED,
  RANDOM,
  HASH
}
