package dev.enlace.startup;

/** Stops the start with one message, which begins with the environment variable to fix. */
public final class WrongSetting extends RuntimeException {
  public WrongSetting(String variable, String complaint) {
    super(variable + " " + complaint);
  }
}
