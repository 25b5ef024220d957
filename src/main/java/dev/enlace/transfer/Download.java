package dev.enlace.transfer;

import java.io.IOException;
import java.io.OutputStream;

/** Where a file goes. Until it is opened, a failure can still be an ordinary error answer. */
public interface Download {
  OutputStream open(String contentType, String fileName) throws IOException;
}
