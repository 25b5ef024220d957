package dev.enlace.cache;

/** What a visit names. */
public record LinkKey(int domainId, String code) {}
