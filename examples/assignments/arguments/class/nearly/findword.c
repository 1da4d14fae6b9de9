#include <stdio.h>
#include <string.h>

int main(int argc, char **argv) {
    if (argc != 3) {
        fprintf(stderr, "usage: findword WORD FILE\n");
        return 2;
    }
    FILE *file = fopen(argv[2], "r");
    if (file == NULL) {
        fprintf(stderr, "findword: cannot open %s\n", argv[2]);
        return 1;
    }
    char line[80];
    while (fgets(line, sizeof line, file)) {
        if (strstr(line, argv[1])) {
            fputs(line, stdout);
        }
    }
    return 0;
}
