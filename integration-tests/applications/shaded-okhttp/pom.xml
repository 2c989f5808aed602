<?xml version="1.0" encoding="UTF-8"?>
<project xmlns="http://maven.apache.org/POM/4.0.0"
         xmlns:xsi="http://www.w3.org/2001/XMLSchema-instance"
         xsi:schemaLocation="http://maven.apache.org/POM/4.0.0 https://maven.apache.org/xsd/maven-4.0.0.xsd">
  <modelVersion>4.0.0</modelVersion>
  <parent>
    <groupId>dev.docket</groupId>
    <artifactId>docket-applications</artifactId>
    <version>0.2.0</version>
  </parent>

  <artifactId>shaded-okhttp</artifactId>
  <description>The OkHttp program with its client moved to another package.</description>

  <dependencies>
    <dependency>
      <groupId>dev.docket</groupId>
      <artifactId>clients</artifactId>
      <version>${project.version}</version>
    </dependency>
  </dependencies>

  <build>
    <plugins>
      <plugin>
        <artifactId>maven-shade-plugin</artifactId>
        <executions>
          <execution>
            <goals>
              <goal>shade</goal>
            </goals>
            <configuration>
              <createDependencyReducedPom>false</createDependencyReducedPom>
              <artifactSet>
                <includes>
                  <include>dev.docket:clients</include>
                  <include>com.squareup.okhttp3:*</include>
                </includes>
              </artifactSet>
              <relocations>
                <relocation>
                  <pattern>okhttp3</pattern>
                  <shadedPattern>vendor.shaded.okhttp3</shadedPattern>
                </relocation>
              </relocations>
            </configuration>
          </execution>
        </executions>
      </plugin>
    </plugins>
  </build>
</project>
