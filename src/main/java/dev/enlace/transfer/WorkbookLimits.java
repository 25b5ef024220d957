package dev.enlace.transfer;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.enlace.problem.ErrorCode;
import dev.enlace.problem.Problem;
import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.zip.ZipEntry;

/**
 * Unpacks a workbook once without keeping it, to bound what the library will hold: all shared
 * texts, and one row. Announced sizes are not trusted.
 */
final class WorkbookLimits {
  static final long MOST_PACKED_BYTES = 100L << 20;
  private static final long MOST_UNPACKED_BYTES = 500L << 20;
  private static final long MOST_TEXT_BYTES = 64L << 20;
  private static final int MOST_BYTES_OF_A_ROW = 1 << 20;
  private static final int MOST_BYTES_OF_ANOTHER_PART = 8 << 20;
  private static final int MOST_PARTS = 1000;

  /** A text's object, beyond its characters. A text usually has four tags. */
  private static final int BYTES_FOR_A_TAG = 16;

  /** The bytes that tell the tags around a row, and the one after the last. */
  private static final int START_OF_A_ROW = fourBytes("<row");

  private static final int END_OF_A_ROW = fourBytes("row>");
  private static final long END_OF_ROWS = ByteBuffer.wrap("/sheetDa".getBytes(UTF_8)).getLong();

  private long unpacked;
  private long texts;

  private WorkbookLimits() {}

  /**
   * About how much heap reading it takes. Throws a 413 past a limit, and a 400 if it is no
   * workbook.
   */
  static long heapFor(Path file) throws IOException {
    try (var zip =
        org.apache.commons.compress.archivers.zip.ZipFile.builder().setPath(file).get()) {
      var parts = Collections.list(zip.getEntries());
      List<String> names = parts.stream().map(ZipEntry::getName).toList();
      if (names.stream().noneMatch(name -> name.matches("(?i)xl/workbook\\d*\\.xml"))
          || parts.size() > MOST_PARTS) {
        throw OtherFormats.ofZip(names);
      }
      var limits = new WorkbookLimits();
      for (var part : parts) {
        try (InputStream bytes = zip.getInputStream(part)) {
          limits.measure(part.getName().toLowerCase(Locale.ROOT), bytes);
        }
      }
      return limits.texts;
    }
  }

  private void measure(String name, InputStream part) throws IOException {
    boolean shared = name.contains("sharedstrings");
    boolean sheet = name.contains("worksheets/") && name.endsWith(".xml");
    boolean read =
        !sheet && name.matches("[^/]*|_rels/.*|xl/(?:_rels/)?[^/]*") && !name.contains("calcchain");
    var buffer = new byte[1 << 16];
    long size = 0;
    long sinceRow = 0;
    long last = 0;
    for (int count = part.read(buffer); count >= 0; count = part.read(buffer)) {
      for (int i = 0; i < count; i++) {
        last = (last << 8) | (buffer[i] & 0xff);
        // Links and merged cells follow the rows, and are not read.
        sheet &= last != END_OF_ROWS;
        sinceRow = (int) last == END_OF_A_ROW || (int) last == START_OF_A_ROW ? 0 : sinceRow + 1;
        texts += shared ? buffer[i] == '<' ? BYTES_FOR_A_TAG : 1 : 0;
        require(!sheet || sinceRow <= MOST_BYTES_OF_A_ROW, "a row of more than 1 MB");
      }
      size += count;
      unpacked += count;
      require(unpacked <= MOST_UNPACKED_BYTES, "more than 500 MB unpacked");
      require(texts <= MOST_TEXT_BYTES, "more than 64 MB of text");
      require(
          shared || !read || size <= MOST_BYTES_OF_ANOTHER_PART,
          "more than 8 MB of styles or other settings");
    }
  }

  private static int fourBytes(String text) {
    return ByteBuffer.wrap(text.getBytes(UTF_8)).getInt();
  }

  private static void require(boolean holds, String excess) {
    if (!holds) {
      throw new Problem(
          ErrorCode.BODY_TOO_LARGE,
          "The workbook has " + excess + ". Save it as CSV, which may be larger.");
    }
  }
}
