<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket-parent</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>docket-javaagent</artifactId>
  <description>Joins a run, re-routes a JVM's HTTP clients to it, and reports its tool calls.</description>

  <properties>
    <premain.checks>-Xlint:-options</premain.checks>
  </properties>

  <dependencies>
    <dependency>
      <groupId>net.bytebuddy</groupId>
      <artifactId>byte-buddy</artifactId>
      <version>1.18.17</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-compiler-plugin</artifactId>
        <executions>
          <execution>
            <id>default-compile</id>
            <configuration>
              <excludes>
                <exclude>**/Premain.java</exclude>
              </excludes>
            </configuration>
          </execution>
          <!-- An old JVM in a run's process tree must be able to load the entry point. -->
          <execution>
            <id>premain</id>
            <goals>
              <goal>compile</goal>
            </goals>
            <configuration>
              <release>8</release>
              <includes>
                <include>**/Premain.java</include>
              </includes>
              <compilerArgs combine.children="append">
                <arg>-Xlint:-options</arg>
                <arg>${premain.checks}</arg>
              </compilerArgs>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>

  <profiles>
    <profile>
      <id>checks</id>
      <properties>
        <premain.checks>${errorprone} -XepOpt:NullAway:AnnotatedPackages=dev.docket</premain.checks>
      </properties>
    </profile>
  </profiles>
</project>
