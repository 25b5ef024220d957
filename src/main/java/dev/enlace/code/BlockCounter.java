package dev.enlace.code;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.sql.SQLException;
import java.util.stream.LongStream;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;

/** The counter that all nodes share: a Postgres sequence that moves a block at a time. */
@Component
class BlockCounter {
  /** The sequence's increment. */
  static final int BLOCK = 1000;

  private static final String SEQUENCE_EXHAUSTED = "2200H";

  private final JdbcClient jdbc;

  BlockCounter(JdbcClient jdbc) {
    this.jdbc = jdbc;
  }

  /** Reserves the given number of blocks, and returns the numbers in the last of them. */
  LongStream reserve(int blocks) {
    try {
      long first =
          jdbc.sql("select max(nextval('code_counter')) from generate_series(1, ?)")
              .param(blocks)
              .query(Long.class)
              .single();
      return LongStream.range(first, Math.min(first + BLOCK, Base62.COUNT_OF_SEVEN));
    } catch (DataAccessException e) {
      if (e.getMostSpecificCause() instanceof SQLException sql
          && SEQUENCE_EXHAUSTED.equals(sql.getSQLState())) {
        throw new Problem(
            ErrorCode.CODES_EXHAUSTED,
            "The counter has run out of 7-character codes. Give a custom_alias, or ask the operator"
                + " to set ENLACE_CODES_STRATEGY=random.");
      }
      throw e;
    }
  }

  byte[] permutationKey() {
    return jdbc.sql("select key from code_permutation").query((row, n) -> row.getBytes(1)).single();
  }
}
