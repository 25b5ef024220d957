package dev.enlace.link;

/** The answer to a request for a link: a new one, or a live one handed out again. */
public record Creation(LinkView link, boolean reused) {}
