package dev.enlace.access;

import dev.enlace.account.Role;
import dev.enlace.embedded.DataDirectory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Gives a database that has never had a key its first, unless ENLACE_ADMIN_KEY supplies one. */
@Component
public class FirstKey {
  private static final Logger log = LoggerFactory.getLogger(FirstKey.class);
  private static final String FILE = "admin-key";

  private final Path file;

  FirstKey(
      AdminKeySetting setting,
      ApiKeys keys,
      DataDirectory data,
      JdbcClient jdbc,
      TransactionTemplate transaction) {
    file = Path.of(data.dataDir(), FILE).toAbsolutePath().normalize();
    if (setting.isGiven()) {
      return;
    }
    transaction.executeWithoutResult(
        status -> {
          // Of several nodes that start at once, one makes the key.
          jdbc.sql("lock table api_keys in exclusive mode").update();
          if (!jdbc.sql("select exists (select from api_keys)").query(Boolean.class).single()) {
            keys.store(
                data.secret(FILE, ApiKeys::generate), ApiKeys.FIRST_ACCOUNT, Role.ADMIN, null);
          }
        });
    file().ifPresent(path -> log.info("The first admin key is in {}", path));
  }

  /** Where this node wrote the key, if the file is still there. */
  public Optional<Path> file() {
    return Optional.of(file).filter(Files::exists);
  }
}
