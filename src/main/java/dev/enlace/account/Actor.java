package dev.enlace.account;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Who is asking. Every service checks its actor with these methods, whichever front end calls it.
 *
 * @param name the account's present name, or the network address of a caller without one
 * @param account the account's id, which owns the links that this caller makes
 * @param seesAll false if it sees only its own and its teams' links
 * @param key the one that it came with, if any
 */
public record Actor(
    String name,
    Role role,
    @Nullable String account,
    Set<Integer> teams,
    boolean seesAll,
    @Nullable Key key) {
  /** A key's id, and its expiry. */
  public record Key(long id, @Nullable Instant until) {}

  public static Actor withoutAccount(String address, boolean mayCreate) {
    return new Actor(address, mayCreate ? Role.GUEST : Role.ANONYMOUS, null, Set.of(), false, null);
  }

  public boolean isAdmin() {
    return role == Role.ADMIN;
  }

  public boolean mayCreate() {
    return role == Role.ADMIN || role == Role.EDITOR || role == Role.GUEST;
  }

  /** The account whose own and whose teams' links this caller sees, or null if it sees all. */
  public @Nullable String confinedTo() {
    String id = requireAccount();
    return seesAll ? null : id;
  }

  public boolean mayRead(Ownership link) {
    return seesAll
        || (account != null && account.equals(link.account()))
        || (link.team() != null && teams.contains(link.team()));
  }

  public boolean mayEdit(Ownership link) {
    return mayCreate() && mayRead(link);
  }

  /** Whether it may give the link to another account. A team's other members may not. */
  public boolean mayHandOver(Ownership link) {
    return mayEdit(new Ownership(link.account(), null));
  }

  /** For making one link. */
  public void requireCreator() {
    if (role != Role.GUEST) {
      requireEditor();
    }
  }

  public void requireEditor() {
    requireAccount();
    if (!mayCreate()) {
      throw new Problem(
          ErrorCode.FORBIDDEN, "A viewer changes nothing. This needs an editor or an admin.");
    }
  }

  public void requireAdmin() {
    requireAccount();
    if (!isAdmin()) {
      throw adminNeeded();
    }
  }

  public void requireReaderOf(Ownership link) {
    requireAccount();
    if (!mayRead(link)) {
      throw new Problem(
          ErrorCode.FORBIDDEN, "This link belongs to another account, and to none of your teams.");
    }
  }

  public void requireEditorOf(Ownership link) {
    requireEditor();
    requireReaderOf(link);
  }

  /** For putting a link into a team. */
  public void requireMemberOf(Team team) {
    if (!isAdmin() && !teams.contains(team.id())) {
      throw Problem.inField(
          ErrorCode.FORBIDDEN,
          "team",
          Problem.quote(team.name()) + " takes links only from its members and from admins.");
    }
  }

  /** The account's id. Throws a 401 if there is none. */
  public String requireAccount() {
    if (account == null) {
      throw keyNeeded();
    }
    return account;
  }

  public static Problem keyNeeded() {
    return new Problem(ErrorCode.UNAUTHORIZED, "This needs a key. Send Authorization: Bearer KEY.");
  }

  public static Problem adminNeeded() {
    return new Problem(ErrorCode.FORBIDDEN, "This needs an admin.");
  }
}
