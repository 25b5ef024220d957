package dev.enlace.account;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. Every service checks its actor with these methods, whichever front end calls it.
 *
 * @param name the account, or the network address of a caller without a key
 */
public record Actor(String name, Role role) {
  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  public boolean mayCreate() {
    return role == Role.ADMIN || role == Role.EDITOR || role == Role.GUEST;
  }

  /** The owner of the links that this caller makes. */
  public @Nullable String account() {
    return role == Role.ANONYMOUS || role == Role.GUEST ? null : name;
  }

  /** The one owner whose links this caller sees, or null if it sees all. */
  public @Nullable String confinedTo() {
    requireKey();
    return role == Role.EDITOR ? name : null;
  }

  /** For making one link. */
  public void requireCreator() {
    if (role != Role.GUEST) {
      requireEditor();
    }
  }

  public void requireEditor() {
    requireKey();
    if (!mayCreate()) {
      throw new Problem(
          ErrorCode.FORBIDDEN, "A viewer's key changes nothing. Use an editor's or an admin's.");
    }
  }

  public void requireAdmin() {
    requireKey();
    if (!isAdmin()) {
      throw adminNeeded();
    }
  }

  public void requireReaderOf(@Nullable String owner) {
    String only = confinedTo();
    if (only != null && !only.equals(owner)) {
      throw new Problem(ErrorCode.FORBIDDEN, "This link belongs to another account.");
    }
  }

  public void requireEditorOf(@Nullable String owner) {
    requireEditor();
    requireReaderOf(owner);
  }

  private void requireKey() {
    if (account() == null) {
      throw keyNeeded();
    }
  }

  public static Problem keyNeeded() {
    return new Problem(ErrorCode.UNAUTHORIZED, "This needs a key. Send Authorization: Bearer KEY.");
  }

  public static Problem adminNeeded() {
    return new Problem(ErrorCode.FORBIDDEN, "This needs an admin's key.");
  }
}
