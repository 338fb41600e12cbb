void use(void);

int main(void) {
    use();
}
