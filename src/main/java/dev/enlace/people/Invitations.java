package dev.enlace.people;

import static java.util.Objects.requireNonNull;

import dev.enlace.access.AccountStore;
import dev.enlace.access.Caller;
import dev.enlace.access.Secrets;
import dev.enlace.account.Account;
import dev.enlace.account.Actor;
import dev.enlace.account.Directory;
import dev.enlace.audit.Audit;
import dev.enlace.domain.BaseUrl;
import dev.enlace.postgres.Timestamps;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.text.Times;
import dev.enlace.visitor.Sender;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/**
 * One-time pages on which a person sets a password. A new one replaces the last, and is also the
 * reset.
 */
@Component
public class Invitations {
  private static final Duration LIFETIME = Duration.ofDays(7);

  /** Only the answer that makes it has its address. */
  public record Invitation(String url, Instant expiresAt) {
    @Override
    public String toString() {
      return "Invitation[hidden]";
    }
  }

  private final AccountStore store;
  private final Directory directory;
  private final PasswordSignIn passwords;
  private final Audit audit;
  private final BaseUrl base;
  private final JdbcClient jdbc;
  private final Clock clock;

  Invitations(
      AccountStore store,
      Directory directory,
      PasswordSignIn passwords,
      Audit audit,
      BaseUrl base,
      JdbcClient jdbc,
      Clock clock) {
    this.store = store;
    this.directory = directory;
    this.passwords = passwords;
    this.audit = audit;
    this.base = base;
    this.jdbc = jdbc;
    this.clock = clock;
  }

  /**
   * The same secret seed gives the same invitation again, or a 410 once that has ended. The present
   * password works until it is used.
   */
  public Invitation invite(Actor actor, String name, @Nullable String seed) {
    actor.requireAdmin();
    String id = directory.require(name, "name", ErrorCode.NOT_FOUND).id();
    String token = Secrets.from(seed, "invitation " + id);
    return store.change(
        () -> {
          Account account = store.byId(id).requireEnabled("name");
          store.fixRole(actor.name(), account);
          if (jdbc.sql("insert into invitations values (?) on conflict do nothing")
                  .param(Secrets.digest(token))
                  .update()
              == 1) {
            audit.recordUpdate(
                actor.name(),
                "account.invited",
                account.name(),
                null,
                jdbc.sql(
                        "update accounts set invitation_sha256 = ?, invited_until = ? where id = ?")
                    .params(
                        Arrays.asList(
                            Secrets.digest(token),
                            Timestamps.sql(Times.now(clock).plus(LIFETIME)),
                            id)));
          }
          return new Invitation(
              base.url() + "/console/invitation?token=" + token,
              requireNonNull(open(token).invitedUntil()));
        });
  }

  /**
   * The invited account. Looking does not use the invitation up. Throws a 410 unless it is open.
   */
  public Account open(String token) {
    return find(token).filter(this::isOpen).orElseThrow(Invitations::gone);
  }

  /**
   * Sets the password, which ends the account's sessions, and signs in. A second click does no more
   * than the first.
   */
  public Caller accept(String token, String password, Sender sender) {
    Account invited = find(token).orElseThrow(Invitations::gone);
    if (isOpen(invited)) {
      String hash = passwords.hash(password);
      store.change(
          () ->
              find(token)
                  .filter(this::isOpen)
                  .map(account -> passwords.set(account, hash))
                  .isPresent());
    }
    try {
      return passwords.signIn(invited.name(), password, sender);
    } catch (Problem refusal) {
      throw refusal.code() == ErrorCode.UNAUTHORIZED ? gone() : refusal;
    }
  }

  private Optional<Account> find(String token) {
    return jdbc.sql("select * from accounts where invitation_sha256 = ?")
        .param(Secrets.digest(token))
        .query(Account::read)
        .optional();
  }

  private boolean isOpen(Account account) {
    return account.invitedUntil() != null && account.invitedUntil().isAfter(clock.instant());
  }

  private static Problem gone() {
    return new Problem(
        ErrorCode.GONE,
        "This invitation has been used, has expired or has been replaced. Sign in if you have set"
            + " your password, or ask an admin for a new one.");
  }
}
