package dev.enlace.link;

/** The answer to a request for a link: a new one, or a live one that is reused. */
public record Creation(LinkView link, boolean reused) {}
