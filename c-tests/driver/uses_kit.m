#import <Kit/kit.h>
#include <stdio.h>

int main(void) {
    Kit *kit = [Kit new];
    puts(kit->word);
}
