package dev.enlace;

import dev.enlace.startup.HeapSize;
import dev.enlace.startup.OutOfMemoryExit;
import java.time.Clock;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.SpringBootApplication;
import org.springframework.boot.context.properties.ConfigurationPropertiesScan;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableScheduling;

/** Starts one node. */
@SpringBootApplication(proxyBeanMethods = false)
@ConfigurationPropertiesScan
@EnableScheduling
public class EnlaceApplication {
  private EnlaceApplication() {}

  public static void main(String[] args) {
    HeapSize.neverShrink();
    OutOfMemoryExit.install();
    SpringApplication.run(EnlaceApplication.class, args);
  }

  @Bean
  static Clock clock() {
    return Clock.systemUTC();
  }
}
