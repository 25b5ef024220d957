package dev.enlace.link;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. The rules on whose links they may touch are here, for every front end.
 *
 * @param name the account, or the network address of a caller without a key
 */
public record Actor(String name, Role role) {
  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  public boolean mayCreate() {
    return role != Role.VIEWER;
  }

  /** The owner of the links that this caller makes. */
  public @Nullable String account() {
    return role == Role.ANONYMOUS ? null : name;
  }

  /** The one owner whose links this caller sees, or null if it sees all. */
  public @Nullable String confinedTo() {
    requireKey();
    return role == Role.EDITOR ? name : null;
  }

  public void requireCreator() {
    if (!mayCreate()) {
      throw new Problem(
          ErrorCode.FORBIDDEN, "A viewer's key changes nothing. Use an editor's or an admin's.");
    }
  }

  void requireReaderOf(@Nullable String owner) {
    String only = confinedTo();
    if (only != null && !only.equals(owner)) {
      throw new Problem(ErrorCode.FORBIDDEN, "This link belongs to another account.");
    }
  }

  void requireEditorOf(@Nullable String owner) {
    requireCreator();
    requireReaderOf(owner);
  }

  private void requireKey() {
    if (role == Role.ANONYMOUS) {
      throw keyNeeded();
    }
  }

  public static Problem keyNeeded() {
    return new Problem(ErrorCode.UNAUTHORIZED, "This needs a key. Send Authorization: Bearer KEY.");
  }
}
