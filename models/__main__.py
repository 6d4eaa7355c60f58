from cakeref_training.cli import main

main()
