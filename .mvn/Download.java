import java.net.URI;
import java.net.URLConnection;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.util.HexFormat;

/** For mvnw: saves URL as FILE if its SHA-512 is the one given. Arguments: URL SHA512 FILE. */
class Download {
  public static void main(String[] args) throws Exception {
    URLConnection connection = URI.create(args[0]).toURL().openConnection();
    connection.setConnectTimeout(30_000);
    connection.setReadTimeout(60_000);
    byte[] bytes = connection.getInputStream().readAllBytes();
    String actual = HexFormat.of().formatHex(MessageDigest.getInstance("SHA-512").digest(bytes));
    if (!actual.equals(args[1])) {
      System.err.println("The checksum of " + args[0] + " is wrong: " + actual);
      System.exit(1);
    }
    Files.write(Path.of(args[2]), bytes);
  }
}
