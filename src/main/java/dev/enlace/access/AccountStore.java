package dev.enlace.access;

import static java.util.Objects.requireNonNull;

import dev.enlace.account.Account;
import dev.enlace.account.Directory;
import dev.enlace.account.Role;
import dev.enlace.audit.Audit;
import dev.enlace.postgres.Timestamps;
import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.time.Clock;
import java.util.Arrays;
import java.util.Optional;
import java.util.function.Supplier;
import org.apache.commons.lang3.RandomStringUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * The accounts' rows, for services that have checked their actor. Changes to accounts, keys and
 * teams run one at a time across all nodes, and none may leave Enlace without a working admin.
 */
@Component
public class AccountStore {
  /** Every node holds them all in memory. */
  private static final int MOST = 20_000;

  private static final String WORKING_ADMIN =
      """
      select exists (
        select from accounts a where role = 'ADMIN' and not disabled and id <> ? and (password_hash is not null or issuer = ? or exists (
          select from api_keys k where k.name = a.id and k.role = 'ADMIN' and revoked_at is null and (expires_at is null or expires_at > ?))))
      """;

  private final JdbcClient jdbc;
  private final TransactionTemplate transaction;
  private final Directory directory;
  private final Audit audit;
  private final AdminKeySetting adminKey;
  private final ProviderSettings provider;
  private final Clock clock;

  AccountStore(
      JdbcClient jdbc,
      TransactionTemplate transaction,
      Directory directory,
      Audit audit,
      AdminKeySetting adminKey,
      ProviderSettings provider,
      Clock clock) {
    this.jdbc = jdbc;
    this.transaction = transaction;
    this.directory = directory;
    this.audit = audit;
    this.adminKey = adminKey;
    this.provider = provider;
    this.clock = clock;
  }

  /** Runs a change in a transaction, and returns once this node acts on it. */
  public <T> T change(Supplier<T> work) {
    T result = changeUnseen(work);
    directory.current();
    return result;
  }

  /** As {@link #change}, for one of many in a row: this node learns of it with its next poll. */
  public <T> T changeUnseen(Supplier<T> work) {
    return requireNonNull(
        transaction.execute(
            status -> {
              jdbc.sql("select pg_advisory_xact_lock(hashtext('accounts'), 0)").query().singleRow();
              boolean hadAdmin = hasAdminBeside("");
              T result = work.get();
              if (hadAdmin && !hasAdminBeside("")) {
                throw new Problem(
                    ErrorCode.LAST_ADMIN,
                    "This would leave no admin who can get in. Give another admin a key or a way to"
                        + " sign in first.");
              }
              return result;
            }));
  }

  public boolean hasAdminBeside(String id) {
    return adminKey.isGiven()
        || jdbc.sql(WORKING_ADMIN)
            .params(Arrays.asList(id, provider.issuer(), Timestamps.sql(clock.instant())))
            .query(Boolean.class)
            .single();
  }

  public Account byId(String id) {
    return jdbc.sql("select * from accounts where id = ?").param(id).query(Account::read).single();
  }

  public Optional<Account> named(String name) {
    return jdbc.sql("select * from accounts where name = ?")
        .param(name)
        .query(Account::read)
        .optional();
  }

  public Optional<Account> known(String issuer, String subject) {
    return jdbc.sql("select * from accounts where issuer = ? and subject = ?")
        .params(issuer, subject)
        .query(Account::read)
        .optional();
  }

  /** The name must be free. {@code by} is the name for the audit log. */
  public Account add(String by, String name, Role role, boolean roleFromKeys) {
    if (jdbc.sql("select count(*) from accounts").query(Long.class).single() >= MOST) {
      throw new Problem(
          ErrorCode.LIMIT_REACHED, "There are " + MOST + " accounts already, which is the most.");
    }
    audit.record(by, "account.created", name, role.text());
    return jdbc.sql(
            "insert into accounts (id, name, role, role_from_keys) values (?, ?, ?, ?) returning *")
        .params(
            "a_" + RandomStringUtils.secure().nextAlphanumeric(10), name, role.name(), roleFromKeys)
        .query(Account::read)
        .single();
  }

  /** Gives the account a role of its own, and lowers its keys to that for good. */
  public void setRole(String by, Account account, Role role) {
    if (role != Role.ADMIN) {
      requireNotInSetting(account);
    }
    if (role == account.role() && !account.roleFromKeys()) {
      return;
    }
    jdbc.sql("update accounts set role = ?, role_from_keys = false where id = ?")
        .params(role.name(), account.id())
        .update();
    if (role != account.role()) {
      // The roles' alphabetical order is their rank.
      jdbc.sql(
              """
              update api_keys set role = greatest(role, :role), confined = confined or (role = 'VIEWER' and :role = 'EDITOR')
              where name = :id and revoked_at is null
              """)
          .param("role", role.name())
          .param("id", account.id())
          .update();
      recordRole(by, account, role);
    }
  }

  /** For an account whose role is that of its highest key. */
  void raise(String by, Account account, Role role) {
    jdbc.sql("update accounts set role = ? where id = ?")
        .params(role.name(), account.id())
        .update();
    recordRole(by, account, role);
  }

  private void recordRole(String by, Account account, Role role) {
    audit.record(
        by,
        "account.role_changed",
        account.name(),
        "from " + account.role().text() + " to " + role.text());
  }

  public void setDisabled(String by, Account account, boolean disabled) {
    if (disabled) {
      requireNotInSetting(account);
    }
    if (disabled != account.disabled()) {
      jdbc.sql(
              "update accounts set disabled = ?, generation = generation + 1, invitation_sha256 ="
                  + " null, invited_until = null where id = ?")
          .params(disabled, account.id())
          .update();
      audit.record(by, disabled ? "account.disabled" : "account.enabled", account.name(), null);
    }
  }

  public void endSessions(Account account) {
    jdbc.sql("update accounts set generation = generation + 1 where id = ?")
        .param(account.id())
        .update();
  }

  /** Whether ENLACE_ADMIN_KEY makes it an admin, whatever its row says. */
  public boolean isInSetting(Account account) {
    return adminKey.isGiven() && account.id().equals(Account.FIRST);
  }

  private void requireNotInSetting(Account account) {
    if (isInSetting(account)) {
      throw new Problem(
          ErrorCode.LAST_ADMIN,
          "This account stays an admin for as long as ENLACE_ADMIN_KEY is set. Unset that first.");
    }
  }
}
