package dev.enlace.redirect;

/** How a visit ended: the label of the redirect metrics. */
enum Outcome {
  REDIRECTED,
  NOT_FOUND,
  GONE,
  UNAVAILABLE
}
