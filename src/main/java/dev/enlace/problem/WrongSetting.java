package dev.enlace.problem;

/** Stops the start with one message, which begins with the environment variable to mend. */
public final class WrongSetting extends RuntimeException {
  public WrongSetting(String variable, String complaint) {
    super(variable + " " + complaint);
  }
}
