package dev.enlace.platform.startup;

import java.lang.management.ManagementFactory;
import java.util.concurrent.TimeUnit;
import javax.management.JMException;
import javax.management.ObjectName;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Gives back what the JIT compiler has used and freed: glibc would keep some 50 MB of it. */
@Component
class NativeHeap {
  private static final Logger log = LoggerFactory.getLogger(NativeHeap.class);

  @Scheduled(initialDelay = 30, fixedDelay = 30, timeUnit = TimeUnit.SECONDS)
  void trim() {
    try {
      var commands = new ObjectName("com.sun.management:type=DiagnosticCommand");
      ManagementFactory.getPlatformMBeanServer()
          .invoke(commands, "systemTrimNativeHeap", null, null);
    } catch (JMException e) {
      log.debug("This JVM cannot trim its native heap", e);
    }
  }
}
