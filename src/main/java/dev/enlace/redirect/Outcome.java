package dev.enlace.redirect;

/** How a visit ended: the label of the redirect metrics. */
enum Outcome {
  REDIRECTED,
  /** A page in place of the redirect: a preview, a button to continue, or a domain's root. */
  PAGE,
  NOT_FOUND,
  GONE,
  UNAVAILABLE
}
