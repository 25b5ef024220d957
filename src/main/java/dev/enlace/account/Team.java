package dev.enlace.account;

/** People who share links. */
public record Team(int id, String name) {}
