package dev.enlace.code;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import dev.enlace.startup.WrongSetting;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.sql.SQLException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.LongStream;
import org.springframework.beans.factory.annotation.Value;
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

  private final AtomicLong reached = new AtomicLong();

  /** After a restore, {@code atLeast} moves the counter past the codes that the backup lacks. */
  BlockCounter(
      JdbcClient jdbc,
      @Value("${enlace.codes.counter-at-least:0}") String atLeast,
      MeterRegistry meters) {
    this.jdbc = jdbc;
    if (!atLeast.matches("\\d{1,12}")) {
      throw new WrongSetting(
          "ENLACE_CODES_COUNTER_AT_LEAST", "must be a whole number of up to 12 digits.");
    }
    long least = Long.parseLong(atLeast);
    if (least > 1) {
      jdbc.sql("select setval('code_counter', ?) from code_counter where last_value < ?")
          .params(least, least)
          .query()
          .listOfRows();
    }
    Gauge.builder("enlace.code.counter", reached, AtomicLong::get)
        .description("The end of the last block of numbers that this node reserved")
        .register(meters);
  }

  /** Reserves the given number of blocks, and returns the numbers in the last of them. */
  LongStream reserve(int blocks) {
    try {
      long first =
          jdbc.sql("select max(nextval('code_counter')) from generate_series(1, ?)")
              .param(blocks)
              .query(Long.class)
              .single();
      reached.set(first + BLOCK);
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
