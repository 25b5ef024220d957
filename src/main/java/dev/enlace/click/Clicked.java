package dev.enlace.click;

/** The link that a click belongs to, by the code that was visited, and its version at the time. */
record Clicked(long linkId, int domainId, String code, int version) {}
