package dev.enlace.link;

import static java.util.Objects.requireNonNull;

import jakarta.persistence.EntityManagerFactory;
import javax.sql.DataSource;
import org.springframework.beans.factory.FactoryBean;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.BeanFactoryPostProcessor;
import org.springframework.boot.context.event.ApplicationStartedEvent;
import org.springframework.boot.jpa.EntityManagerFactoryBuilder;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.event.EventListener;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionSynchronizationManager;

/**
 * Hibernate takes seconds to start, so it does that in the background once the node serves. Reading
 * or changing a link waits for it. Visits, creations and clicks do not: their statements and
 * transactions are plain JDBC.
 */
@Configuration(proxyBeanMethods = false)
class JpaSetup {

  /** Not declared as its factory bean, which Spring would start at once and wait for. */
  @Bean
  @Lazy
  EntityManagerFactory entityManagerFactory(
      EntityManagerFactoryBuilder builder, DataSource source) {
    LocalContainerEntityManagerFactoryBean factory =
        builder.dataSource(source).packages(Link.class).build();
    // Hibernate's thread must never call Spring: a request may hold Spring's lock while it waits
    // for Hibernate. An adapter that is no bean gives it no way to.
    factory.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
    factory.setBootstrapExecutor(new SimpleAsyncTaskExecutor("enlace-hibernate-"));
    factory.afterPropertiesSet();
    return requireNonNull(factory.getObject());
  }

  /**
   * For all but {@link LinkChanges}. Inside one of those it joins in, which Spring's own manager
   * would not know to do.
   */
  @Bean
  JdbcTransactionManager transactionManager(DataSource source) {
    return new JdbcTransactionManager(source) {
      @Override
      protected boolean isExistingTransaction(Object transaction) {
        return TransactionSynchronizationManager.isActualTransactionActive();
      }
    };
  }

  /**
   * To learn the type of a factory bean that it has not made yet, Spring takes its lock for making
   * beans while it holds the one on its index of types. A thread that makes a lazy bean takes them
   * in the other order. So the repository's factories are given their types beforehand.
   */
  @Bean
  static BeanFactoryPostProcessor typedLazyFactories() {
    return beans -> {
      for (String name : beans.getBeanDefinitionNames()) {
        BeanDefinition bean = beans.getBeanDefinition(name);
        if (bean.isLazyInit() && beans.isFactoryBean(name)) {
          bean.setAttribute(FactoryBean.OBJECT_TYPE_ATTRIBUTE, beans.getType(name, false));
        }
      }
    };
  }

  @EventListener
  void startHibernate(ApplicationStartedEvent started) {
    started.getApplicationContext().getBean(EntityManagerFactory.class);
  }
}
