package dev.enlace.click;

/** The link that a click belongs to. */
record Clicked(long linkId, int domainId, String code) {}
