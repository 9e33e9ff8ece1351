/* A stdio player: `hearts N GATE` plays the Nth legal action, counted round the list.
 *
 * With a negative N it crashes on its second turn. It holds its fifth move back until the file GATE exists.
 */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

int main(int argc, char **argv) {
    int choice = atoi(argv[1]), turns = 0;
    char *line = NULL;
    size_t room = 0;
    while (getline(&line, &room, stdin) > 0) {
        if (++turns == 2 && choice < 0) raise(SIGSEGV);
        if (turns == 5 && access(argv[2], F_OK)) {
            fputs("waiting at the gate\n", stderr);
            while (access(argv[2], F_OK)) usleep(20000);
        }
        char *legal[52], *list = strstr(line, "\"legal\":[") + strlen("\"legal\":[");
        int count = 0;
        *strchr(list, ']') = '\0';
        for (char *action = strtok(list, ","); action; action = strtok(NULL, ",")) legal[count++] = action;
        puts(legal[abs(choice) % count]);
        fflush(stdout);
    }
}
