package dev.enlace.link;

import dev.enlace.cache.Target;

/** The link that a visit names, and its status at that moment. */
public record Resolution(Target target, Status status) {}
