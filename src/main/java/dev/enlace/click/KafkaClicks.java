package dev.enlace.click;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.enlace.platform.postgres.Failures;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Clock;
import java.util.Collection;
import java.util.Map;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.header.Header;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.autoconfigure.condition.ConditionalOnExpression;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.Primary;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.kafka.KafkaException;
import org.springframework.kafka.config.TopicBuilder;
import org.springframework.kafka.core.ConsumerFactory;
import org.springframework.kafka.core.KafkaAdmin;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.kafka.listener.ConcurrentMessageListenerContainer;
import org.springframework.kafka.listener.ConsumerAwareRebalanceListener;
import org.springframework.kafka.listener.ContainerProperties;
import org.springframework.kafka.listener.DefaultErrorHandler;
import org.springframework.kafka.listener.MessageListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.util.backoff.FixedBackOff;

/**
 * Sends this node's batches through a Kafka topic, and takes part in the group that applies those
 * of its {@link ClickSource}. docs/api/kafka.md has the format.
 *
 * <p>Kafka delivers at least once. A writer's batches all go to one partition, so they arrive in
 * order, and {@link ClickStore} knows a repeat by its number. A timer, never the start or a
 * request, makes the first contact with the brokers.
 */
@Component
@Primary
@ConditionalOnExpression(
    "!'${spring.kafka.bootstrap-servers:${spring.kafka.bootstrap-servers[0]:}}'.isBlank()")
class KafkaClicks implements ClickSink, SmartLifecycle {
  private static final Logger log = LoggerFactory.getLogger(KafkaClicks.class);

  static final String SOURCE_HEADER = "enlace-source";

  private static final int PARTITIONS = 6;
  private static final int MAX_MESSAGE_SIZE = 8 << 20;

  private final String topic;
  private final KafkaTemplate<String, String> producer;
  private final KafkaAdmin admin;
  private final ConsumerGroups groups;
  private final ClickSource source;
  private final ClickStore store;
  private final ClickBacklog backlog;
  private final Failures failures;
  private final Clock clock;
  private final Counter skipped;
  private final ConcurrentMessageListenerContainer<String, String> consumer;
  private volatile int partitions;
  private volatile boolean running;
  private boolean warned;

  KafkaClicks(
      @Value("${enlace.clicks.topic:enlace.clicks}") String topic,
      @Value("${enlace.base-url:}") String baseUrl,
      JdbcClient jdbc,
      KafkaTemplate<String, String> producer,
      ConsumerFactory<String, String> consumers,
      KafkaAdmin admin,
      ClickStore store,
      ClickBacklog backlog,
      Failures failures,
      Clock clock,
      MeterRegistry meters) {
    this.topic = topic;
    this.producer = producer;
    this.admin = admin;
    this.groups = new ConsumerGroups(topic, admin);
    this.source = new ClickSource(jdbc, store, groups, baseUrl);
    this.store = store;
    this.backlog = backlog;
    this.failures = failures;
    this.clock = clock;
    this.skipped = meters.counter("enlace.click.messages.skipped");
    var settings = new ContainerProperties(topic);
    settings.setGroupId(groups.idOf(source.name()));
    log.info("Clicks go to the topic {} from the source {}", topic, source.name());
    settings.setMessageListener((MessageListener<String, String>) this::apply);
    settings.setConsumerRebalanceListener(
        new ConsumerAwareRebalanceListener() {
          @Override
          public void onPartitionsRevoked(Collection<TopicPartition> revoked) {
            revoked.forEach(partition -> backlog.released(partition.partition()));
          }
        });
    consumer = new ConcurrentMessageListenerContainer<>(consumers, settings);
    var retryForEver =
        new DefaultErrorHandler(new FixedBackOff(1000, FixedBackOff.UNLIMITED_ATTEMPTS));
    retryForEver.setClassifications(Map.of(), true);
    retryForEver.setLogLevel(KafkaException.Level.DEBUG);
    consumer.setCommonErrorHandler(retryForEver);
  }

  @Scheduled(fixedDelay = 1000)
  void connect() {
    try {
      if (partitions == 0) {
        source.prepareGroup();
        partitions = partitionsOfTopic();
      }
      synchronized (this) {
        if (running && !consumer.isRunning()) {
          consumer.start();
        }
      }
    } catch (RuntimeException e) {
      if (!warned) {
        log.warn(
            "Kafka is not answering: {}", NestedExceptionUtils.getMostSpecificCause(e).toString());
      }
      warned = true;
    }
  }

  /** Makes the topic if there is none, and leaves one that the operator made as it is. */
  private int partitionsOfTopic() {
    try {
      return requireNonNull(admin.describeTopics(topic).get(topic)).partitions().size();
    } catch (KafkaException e) {
      if (!e.contains(UnknownTopicOrPartitionException.class)) {
        throw e;
      }
      admin.createOrModifyTopics(
          TopicBuilder.name(topic)
              .partitions(PARTITIONS)
              .config("max.message.bytes", Integer.toString(MAX_MESSAGE_SIZE))
              .build());
      return 0;
    }
  }

  @Override
  public boolean isPublic() {
    return true;
  }

  @Override
  public void accept(Batch batch) {
    if (partitions == 0) {
      throw new KafkaException("The topic has not been reached yet");
    }
    var message =
        new ProducerRecord<>(
            topic,
            Math.floorMod(batch.writer().hashCode(), partitions),
            clock.millis(),
            batch.writer().toString(),
            ClickMessages.write(batch));
    message.headers().add(SOURCE_HEADER, source.name().getBytes(UTF_8));
    producer.send(message).orTimeout(5, SECONDS).join();
  }

  /**
   * Of this database's messages, only what is no batch is skipped. Any other failure is tried again
   * until someone fixes it.
   */
  private void apply(ConsumerRecord<String, String> message) {
    Header header = message.headers().lastHeader(SOURCE_HEADER);
    String from =
        header == null || header.value() == null
            ? ClickSource.UNNAMED
            : new String(header.value(), UTF_8);
    if (!source.knows(from)) {
      return;
    }
    backlog.consuming(message.partition(), message.timestamp());
    try {
      Batch batch = ClickMessages.read(message.value());
      if (batch == null) {
        skipped.increment();
        log.error(
            "Skipping offset {} of partition {}, which is no batch of clicks",
            message.offset(),
            message.partition());
      } else if (source.owns(
          from, batch, new TopicPartition(topic, message.partition()), message.offset())) {
        store.accept(batch);
      }
    } catch (ClickSource.Undecided e) {
      throw e;
    } catch (RuntimeException e) {
      throw failures.explain(e);
    }
    backlog.released(message.partition());
  }

  @Override
  public void start() {
    running = true;
  }

  @Override
  public synchronized void stop() {
    running = false;
    consumer.stop();
    groups.close();
  }

  @Override
  public boolean isRunning() {
    return running;
  }

  /**
   * Spring stops a bean's dependents with it, and {@link ClickWriter} must outlive the web server.
   */
  @Override
  public int getPhase() {
    return 0;
  }
}
